package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CartTest {
  private static Cart cartOf(int... prices) {
    Cart cart = new Cart();
    for (int price : prices) {
      cart.add(price);
    }
    return cart;
  }

  @Test
  void smallOrderPaysForShipping() {
    assertEquals(1995, cartOf(1000, 500).total());
  }

  @Test
  void largeOrderShipsFree() {
    assertEquals(6000, cartOf(6000).total());
  }

  @Test
  void freeSampleStillPaysForShipping() {
    assertEquals(495, cartOf(0).total());
  }

  @Test
  void emptyCartIsFree() {
    assertEquals(0, cartOf().total());
  }
}
